import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.internal.JUnitSystem;
import org.junit.internal.RealSystem;
import org.junit.internal.TextListener;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.Result;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Starts JUnit 4's own runner with a listener. */
public final class ProofmarkCore extends RunListener {
    private final Set<Description> ended = ConcurrentHashMap.newKeySet();

    public static void main(String[] given) throws Exception {
        List<String> arguments = new ArrayList<>(Arrays.asList(given));
        String added = System.getProperty("proofmark.added");
        if (find(added) != null && !arguments.contains(added)) {
            arguments.add(added);
        }
        JUnitCore core = new JUnitCore();
        core.addListener(new ProofmarkCore());
        ProofmarkEvents.write("runner", "", "", null);
        Class<?>[] classes = arguments.stream().map(ProofmarkCore::find).toArray(Class<?>[]::new);
        Result result;
        if (ProofmarkEvents.narrows() && !Arrays.asList(classes).contains(null)) {
            System.out.println("JUnit version " + junit.runner.Version.id());
            core.addListener(new TextListener(System.out));
            Request all = Request.classes(classes);
            Filter chosen = new Chosen();
            result = core.run(chosen.shouldRun(all.getRunner().getDescription()) ? all.filterWith(chosen) : Request.classes());
        } else {
            // This is all that JUnitCore.main does, on an instance of its own.
            Method run = JUnitCore.class.getDeclaredMethod("runMain", JUnitSystem.class, String[].class);
            run.setAccessible(true);
            result = (Result) run.invoke(core, new RealSystem(), arguments.toArray(new String[0]));
        }
        System.exit(result.wasSuccessful() ? 0 : 1);
    }

    /** Gives null for an option, or a class that is not there. */
    private static Class<?> find(String name) {
        try {
            return Class.forName(name, false, ProofmarkCore.class.getClassLoader());
        } catch (ClassNotFoundException | LinkageError missing) {
            return null;
        }
    }

    /** Gives nothing where the class as a whole is meant. */
    private static String name(Description test) {
        String name = test.getMethodName();
        return name == null || name.equals("initializationError") ? "" : name;
    }

    private void end(String event, Description test, Throwable problem) {
        if (ended.add(test) || event.equals("failed")) {
            ProofmarkEvents.write(event, test.getClassName(), name(test), problem);
        }
    }

    @Override
    public void testStarted(Description test) {
        ended.remove(test);
        ProofmarkEvents.write("start", test.getClassName(), name(test), null);
    }

    @Override
    public void testFailure(Failure failure) {
        end("failed", failure.getDescription(), failure.getException());
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        testIgnored(failure.getDescription());
    }

    @Override
    public void testIgnored(Description test) {
        end(name(test).isEmpty() ? "drop" : "skipped", test, null);
        test.getChildren().forEach(this::testIgnored);
    }

    @Override
    public void testFinished(Description test) {
        end(name(test).isEmpty() ? "drop" : "passed", test, null);
    }

    private static final class Chosen extends Filter {
        @Override
        public boolean shouldRun(Description test) {
            if (test.isSuite()) {
                return test.getChildren().stream().anyMatch(this::shouldRun);
            }
            Class<?> type = find(test.getClassName());
            return type == null || name(test).isEmpty() || ProofmarkEvents.isChosen(type, name(test));
        }

        @Override
        public String describe() {
            return "the chosen tests";
        }
    }
}
