import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.List;

/** What the listeners share: the file of events, and the choice of tests. */
final class ProofmarkEvents {
    private static final String FILE = System.getProperty("proofmark.events");
    private static final String CHOSEN = System.getProperty("proofmark.chosen");

    static boolean narrows() {
        return CHOSEN != null;
    }

    /** Says whether a method is chosen in a class, or in one that it inherits from. */
    static boolean isChosen(Class<?> type, String method) {
        List<String> lines = Arrays.asList(CHOSEN.split("\n"));
        for (; type != null; type = type.getSuperclass()) {
            String outermost = type.getName().replaceAll(".*\\.|\\$.*", "");
            if (lines.contains(outermost) || lines.contains(outermost + " " + method.replaceAll("(?s)[(\\[].*", ""))) {
                return true;
            }
        }
        return false;
    }

    /** Without a name, an event is about the whole class. */
    static synchronized void write(String event, String suite, String name, Throwable problem) {
        StringWriter trace = new StringWriter();
        if (problem != null) {
            problem.printStackTrace(new PrintWriter(trace));
        }
        // The frames below the test's own are those of the runner.
        String detail = trace.toString().replaceAll("\tat (org\\.junit\\.|java\\.base/|sun\\.reflect\\.|Proofmark).*\r?\n", "");
        String line = "{\"runner\":\"java with JUnit\",\"event\":" + quote(event) + ",\"suite\":" + quote(suite) + ",\"name\":" + quote(name)
                + ",\"cause\":" + quote(cause(problem)) + ",\"detail\":" + quote(detail) + "}\n";
        try (OutputStream out = new FileOutputStream(FILE, true)) {
            out.write(line.getBytes("UTF-8"));
        } catch (IOException ignored) {
            // The tests go on as they would without a listener.
        }
    }

    private static String cause(Throwable problem) {
        if (problem == null || problem instanceof AssertionError) {
            return problem == null ? "" : "assertion";
        }
        for (int depth = 0; problem != null && depth < 20; depth++, problem = problem.getCause()) {
            if (problem.getClass().getName().matches("java\\.lang\\.(ClassNotFoundException|NoSuch(Method|Field)(Error|Exception))")) {
                return "load";
            }
        }
        return "crash";
    }

    private static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (char c : text.toCharArray()) {
            if (c < ' ' || c == '"' || c == '\\') {
                quoted.append("\\u").append(Integer.toHexString(0x10000 + c).substring(1));
            } else {
                quoted.append(c);
            }
        }
        return quoted.append('"').toString();
    }
}
