package dev.muster.bench.measure;

import org.jspecify.annotations.Nullable;

/** How much time a row gets on each side. A time of zero means that the row has no such phase. */
public record Effort(int rounds, int warmCapSeconds, int measureSeconds) {
    private static final int USUAL_ROUNDS = 3;

    /** For a row that times an event. */
    public static final Effort ROUNDS = of(0, 0);

    /** For a row that takes minutes. */
    public static final Effort ONCE = new Effort(1, 0, 0);

    public static Effort of(int warmCapSeconds, int measureSeconds) {
        return new Effort(USUAL_ROUNDS, warmCapSeconds, measureSeconds);
    }

    /** Null keeps a value. */
    public Effort with(@Nullable Integer otherRounds, @Nullable Integer warmCap, @Nullable Integer measure) {
        return new Effort(
                otherRounds == null ? rounds : otherRounds,
                warmCap == null || warmCapSeconds == 0 ? warmCapSeconds : warmCap,
                measure == null || measureSeconds == 0 ? measureSeconds : measure);
    }
}
