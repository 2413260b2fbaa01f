import java.util.*;
import java.util.function.Function;

public class Shapes {
    static final Function<Integer, Long> TWICE = n -> 2L * n;
    static final List<Runnable> STEPS = List.of(() -> System.out.print("step"));
    static class Base { Base(int n) { System.out.print("base"); } }
    static final class Box extends Base {
        final int size, fixed = 3;
        final String early, late;
        { early = "early"; }
        Box() { this(1); System.out.print("box"); }
        Box(int size) {
            super(size);
            this.size = size;
            late = "late";
        }
        @Override
        public String toString() { return """
            }"""; }
    }
    record Range(int from, int to) { Range { if (from > to) throw new IllegalArgumentException(); } }
    record Pair(char a, byte... b) { Pair(char a, byte... b) { this.a = a; this.b = b; } }
    interface Rule { boolean holds(int n); default int[] all() { return new int[] {1}; } }
    enum Size {
        ODD(n -> n % 2 == 1) { short rank() { return 2; } };
        final Rule rule;
        Size(Rule rule) { this.rule = rule; }
        short rank() { return 1; }
    }
    static <T> Optional<T> first(List<T> all) { return Optional.of(all.get(0)); }
    static Map<String, int[]> index() { while (true) { return Map.of("a", new int[1]); } }
    static <T> T same(T t) { return t; }

    public static void main(String[] arguments) {
        STEPS.get(0).run();
        Box box = new Box();
        Rule rule = n -> true;
        System.out.print(Arrays.asList(TWICE.apply(1), box.size, box.early, box.late + box, new Range(2, 1), (int) new Pair('a').a(),
            rule.all().length, Size.ODD.rank(), first(List.of(1)), index(), same(1)));
    }
}
