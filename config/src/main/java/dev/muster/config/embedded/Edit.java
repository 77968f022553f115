package dev.muster.config.embedded;

import dev.muster.config.Author;
import dev.muster.config.Change;
import dev.muster.config.ClashPolicy;
import dev.muster.config.Config;
import dev.muster.config.ConfigKey;
import dev.muster.config.Namespace;
import dev.muster.config.Publication;
import dev.muster.config.format.Stored;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Works out what one command makes of the state. Nobody sees the result until the machine takes it. */
final class Edit {
    private final ConfigState before;
    private final StoreLimits limits;
    private final long timeMs;
    private final Set<ConfigKey> touched = new LinkedHashSet<>();
    private final List<ConfigKey> clashes = new ArrayList<>();
    private ConfigState state;

    Edit(ConfigState before, StoreLimits limits, long timeMs) {
        this.before = before;
        this.state = before;
        this.limits = limits;
        this.timeMs = timeMs;
    }

    ConfigState state() {
        return state;
    }

    Set<ConfigKey> touched() {
        return touched;
    }

    List<ConfigKey> clashes() {
        return clashes;
    }

    /** Returns whether the command's condition held. Throws {@link dev.muster.config.ConfigRefusedException}. */
    boolean run(Stored.Command command) throws IOException {
        switch (command.getActionCase()) {
            case PUBLISH, PUBLISH_GRAY -> {
                return publish(StoredFormat.decodePublication(command));
            }
            case CREATE_NAMESPACE -> {
                return put(StoredFormat.decode(command.getCreateNamespace()), false);
            }
            case UPDATE_NAMESPACE -> {
                return put(StoredFormat.decode(command.getUpdateNamespace()), true);
            }
            case REMOVE, REMOVE_GRAY -> remove(command);
            case BATCH -> publishAll(command.getBatch());
            case REMOVE_NAMESPACE -> state = state.with(state.index().withoutNamespace(command.getRemoveNamespace()));
            case SET_CAPACITY -> state = state.with(state.index().with(StoredFormat.decode(command.getSetCapacity())));
            case LOAD -> load(command.getLoad());
            case ACTION_NOT_SET -> throw newer();
        }
        return true;
    }

    private boolean publish(Publication publication) {
        if (!publication.expects(stored(publication.key(), publication.grayName()))) return false;
        write(publication);
        return true;
    }

    private void publishAll(Stored.Batch batch) {
        ClashPolicy policy = ClashPolicy.valueOf(batch.getPolicy());
        List<Publication> wanted = new ArrayList<>();
        for (Stored.Command command : batch.getPublicationsList()) {
            Publication publication = StoredFormat.decodePublication(command);
            boolean exists = state.index().configs().containsKey(publication.key());
            if (exists) clashes.add(publication.key());
            if (!exists || policy == ClashPolicy.OVERWRITE) wanted.add(publication);
        }
        if (policy != ClashPolicy.ABORT || clashes.isEmpty()) wanted.forEach(this::write);
    }

    private void remove(Stored.Command command) {
        ConfigKey key = StoredFormat.decode(command.getKey());
        Author author = StoredFormat.decode(command.getAuthor());
        for (Config old : state.index().versions(key).all()) {
            if (command.hasRemove() || (old.gray() != null && old.grayName().equals(command.getRemoveGray()))) {
                write(key, old, null, author);
            }
        }
    }

    private boolean put(Namespace namespace, boolean mustExist) {
        if (state.index().namespaces().containsKey(namespace.id()) != mustExist) return false;
        state = state.with(state.index().with(namespace));
        return true;
    }

    private void write(Publication publication) {
        state.index().checkRoom(List.of(publication));
        Config old = stored(publication.key(), publication.grayName());
        write(publication.key(), old, publication.over(old, state.lastId() + 1, timeMs), publication.author());
    }

    private void write(ConfigKey key, @Nullable Config old, @Nullable Config next, Author author) {
        Change change = Change.of(nextId(), old, next, author, timeMs);
        put(key, change.config().grayName(), next, List.of(change));
    }

    private void put(ConfigKey key, String grayName, @Nullable Config next, List<Change> changes) {
        Slot slot = state.slot(key);
        state = state.put(slot.key(), grayName, next).file(slot, changes, timeMs, limits);
        touched.add(key);
    }

    private void load(Stored.Load load) throws IOException {
        Map<ConfigKey, Set<Change.Mark>> known = new HashMap<>();
        for (Stored.Step step : load.getStepsList()) {
            ConfigKey key = StoredFormat.decode(step.getKey());
            switch (step.getActionCase()) {
                case NAMESPACE -> state = state.with(state.index().with(StoredFormat.decode(step.getNamespace())));
                case CAPACITY -> state = state.with(state.index().with(StoredFormat.decode(step.getCapacity())));
                case DROP -> put(key, step.getDrop(), null, List.of());
                case PUT -> {
                    Config version = StoredFormat.decode(step.getPut());
                    Config old = stored(key, version.grayName());
                    put(key, version.grayName(), version.withId(old != null ? old.id() : nextId()), List.of());
                }
                case PAST -> {
                    Change change = StoredFormat.decode(step.getPast());
                    // A command whose outcome was unknown may have applied since its repeat was put together.
                    Set<Change.Mark> marks =
                            known.computeIfAbsent(key, same -> before.slot(key).marks());
                    if (!marks.contains(change.mark())) addPast(key, change);
                }
                case ACTION_NOT_SET -> throw newer();
            }
        }
    }

    private void addPast(ConfigKey key, Change change) {
        Config version = change.config();
        Config current = stored(key, version.grayName());
        if (current != null) {
            // Most configs never change, and would otherwise be in memory twice.
            boolean shared = change.kind() == Change.Kind.CREATE && current.sameAs(version);
            version = shared ? current : version.withId(current.id());
        }
        Change filed = new Change(nextId(), change.kind(), version, change.author(), change.timeMs());
        state = state.file(state.slot(key), List.of(filed), timeMs, limits);
    }

    private @Nullable Config stored(ConfigKey key, String grayName) {
        return state.index().versions(key).named(grayName);
    }

    private long nextId() {
        state = state.withLastId(state.lastId() + 1);
        return state.lastId();
    }

    private static IOException newer() {
        return new IOException("a config command was written by a newer Muster");
    }
}
