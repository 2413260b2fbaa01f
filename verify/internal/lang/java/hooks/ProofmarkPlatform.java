import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** The console launcher finds this as a service. */
public final class ProofmarkPlatform implements TestExecutionListener, PostDiscoveryFilter {
    private static final AtomicBoolean RUNNING = new AtomicBoolean();
    /** It stays null in a launcher that a test starts. */
    private volatile TestPlan plan;

    @Override
    public FilterResult apply(TestDescriptor test) {
        TestSource source = test.getSource().orElse(null);
        if (!ProofmarkEvents.narrows() || RUNNING.get() || !(source instanceof MethodSource)) {
            return FilterResult.includedIf(true);
        }
        MethodSource method = (MethodSource) source;
        return FilterResult.includedIf(ProofmarkEvents.isChosen(method.getJavaClass(), method.getMethodName()));
    }

    @Override
    public void testPlanExecutionStarted(TestPlan started) {
        if (!RUNNING.getAndSet(true)) {
            plan = started;
            ProofmarkEvents.write("runner", "", "", null);
        }
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        if (test.isTest()) {
            write("start", test, null);
        }
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        if (test.isTest() || test.getSource().orElse(null) instanceof MethodSource) {
            write("skipped", test, null);
        } else if (plan != null) {
            plan.getChildren(test).forEach(child -> executionSkipped(child, reason));
        }
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        if (result.getStatus() == TestExecutionResult.Status.FAILED) {
            write("failed", test, result.getThrowable().orElse(null));
        } else if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
            executionSkipped(test, "");
        } else if (test.isTest()) {
            write("passed", test, null);
        }
    }

    private void write(String event, TestIdentifier test, Throwable problem) {
        if (plan == null) {
            return;
        }
        boolean named = test.isTest() || test.getSource().orElse(null) instanceof MethodSource;
        ProofmarkEvents.write(event, suite(test), named ? test.getLegacyReportingName().replace("()", "") : "", problem);
    }

    private String suite(TestIdentifier test) {
        TestSource source = test.getSource().orElse(null);
        Optional<TestIdentifier> parent = plan.getParent(test);
        if (source instanceof ClassSource) {
            return ((ClassSource) source).getClassName();
        }
        return parent.isPresent() ? suite(parent.get()) : test.getDisplayName();
    }
}
