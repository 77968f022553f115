package dev.muster.config;

import java.util.List;
import java.util.Set;

/**
 * All that a store holds under one key.
 *
 * @param versions empty for a deleted config
 * @param history oldest first
 */
public record Dossier(Versions versions, List<Change> history) implements Item {
    /**
     * The changes to add to a store whose history of this key has the marks {@code known}: those after the last one that
     * it knows. Earlier ones that it lacks were there once and have expired.
     */
    public List<Change> historyAfter(Set<Change.Mark> known) {
        int first = history.size();
        while (first > 0 && !known.contains(history.get(first - 1).mark())) first--;
        return history.subList(first, history.size());
    }
}
