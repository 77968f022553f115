package dev.muster.etcd.service;

import dev.muster.access.login.PasswordChecks;
import dev.muster.etcd.api.Member;
import dev.muster.etcd.api.Nothing;
import dev.muster.etcd.format.Stored;
import dev.muster.etcd.rpc.Loop;
import dev.muster.etcd.rpc.Method;
import dev.muster.etcd.rpc.Rpc;
import dev.muster.etcd.store.Accounts;
import dev.muster.etcd.store.State;
import dev.muster.etcd.store.Transaction;
import dev.muster.etcd.watch.Watchers;
import dev.muster.grpc.Status;
import dev.muster.grpc.StatusException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * What the services of all event loops share.
 *
 * @param self this member's name and URLs
 * @param authRequired whether auth may not be turned off through this node
 */
public record Services(
        Member self,
        PasswordChecks passwords,
        Tokens tokens,
        Snapshots snapshots,
        boolean authRequired,
        Duration progressInterval) {
    /** The first etcd whose answers to progress requests are never early. Kubernetes asks for them only from that one on. */
    public static final String VERSION = "3.5.13";

    public static final String CLUSTER_VERSION = "3.5.0";
    public static final String IMPORT = "/muster.Import/Load";

    /** Every method, for one event loop. */
    public List<Method<?>> methods(Loop loop, Watchers watchers) {
        return Stream.of(
                        KvService.methods(),
                        List.<Method<?>>of(WatchStream.method(watchers, loop.vertx(), progressInterval)),
                        new LeaseService(loop).methods(),
                        new LockService(loop, watchers).methods(),
                        new ClusterService(loop.store().log(), self).methods(),
                        new MaintenanceService(loop, snapshots).methods(),
                        new AuthService(passwords, tokens, authRequired).methods())
                .flatMap(List::stream)
                .toList();
    }

    static Method<?> unsupported(String path, String route, String reason) {
        return Method.unary(
                path,
                Nothing.getDefaultInstance(),
                Nothing.getDefaultInstance(),
                (rpc, request) -> {
                    throw Status.UNIMPLEMENTED.because(reason);
                },
                route);
    }

    /** Keeps what would be refused out of the log. This node may be behind, so it catches up before it says no. */
    static void proposeIfAllowed(
            Rpc rpc, Consumer<State> check, Stored.Command.Builder command, Consumer<Transaction.Done> next) {
        try {
            check.accept(rpc.state());
        } catch (StatusException refusal) {
            rpc.whenCurrent(() -> {
                check.accept(rpc.state());
                rpc.propose(command, next);
            });
            return;
        }
        rpc.propose(command, next);
    }

    static void proposeAsRoot(Rpc rpc, Stored.Command.Builder command) {
        proposeIfAllowed(
                rpc,
                state -> state.accounts().requireRoot(rpc.caller()),
                command,
                done -> rpc.acknowledge(done.after().revision()));
    }

    static void asOperator(Rpc rpc, String what, Runnable next) {
        rpc.whenCurrent(() -> {
            requireOperator(rpc, what);
            next.run();
        });
    }

    static void requireOperator(Rpc rpc, String what) {
        Accounts accounts = rpc.state().accounts();
        accounts.requireRoot(rpc.caller());
        if (!accounts.isOperator(rpc.caller())) {
            throw Status.PERMISSION_DENIED.because(what
                    + " needs the root user that muster.etcd.root-password sets up, or a client certificate for root");
        }
    }
}
