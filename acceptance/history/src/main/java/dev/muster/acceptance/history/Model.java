package dev.muster.acceptance.history;

/**
 * How one key behaves when it takes one operation at a time. The methods are pure.
 *
 * @param <S> the state: immutable, and compared with {@code equals}
 * @param <I> what a client asks
 * @param <O> what it is answered
 */
public interface Model<S, I, O> {
    S initial();

    /** Whether the input may get this answer in this state. */
    boolean allows(S state, I input, O output);

    /** The state after a write. It cannot depend on the answer, which a client does not always learn. */
    S next(S state, I input);
}
