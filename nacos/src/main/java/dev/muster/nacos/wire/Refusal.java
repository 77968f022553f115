package dev.muster.nacos.wire;

import static java.util.Objects.requireNonNull;

import dev.muster.cluster.Failures;
import dev.muster.config.ConfigRefusedException;
import dev.muster.config.UnsureException;
import dev.muster.consensus.WriteFailedException;
import dev.muster.grpc.Intake;
import dev.muster.grpc.StatusException;
import dev.muster.naming.NamingException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Ends a request with an error reply. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final Logger logger = LoggerFactory.getLogger(Refusal.class);

    private final Fault fault;

    Refusal(Fault fault, String reason) {
        super(reason, null, false, false);
        this.fault = fault;
    }

    /** What the client is told about any failure. One that nobody expected is logged, and its text kept from the client. */
    public static Refusal of(Throwable failure) {
        Throwable cause = Failures.unwrap(failure);
        if (cause instanceof Refusal refusal) return refusal;
        String reason = String.valueOf(cause.getMessage());
        if (cause instanceof Intake.TooLargeException) return Fault.TOO_LARGE.because(reason);
        if (cause instanceof WriteFailedException
                || cause instanceof StatusException
                || cause instanceof UnsureException) return Fault.UNAVAILABLE.because(reason);
        if (cause instanceof ConfigRefusedException) return Fault.INVALID.because(reason);
        if (cause instanceof NamingException naming) {
            Fault fault = switch (naming.reason()) {
                case INVALID -> Fault.INVALID;
                case FULL -> Fault.UNAVAILABLE;
                case SERVICE_EXISTS -> Fault.SERVICE_EXISTS;
                case NO_SUCH_SERVICE -> Fault.NO_SUCH_SERVICE;
                case SERVICE_NOT_EMPTY -> Fault.SERVICE_NOT_EMPTY;
            };
            return fault.because(reason);
        }
        logger.error("A request failed unexpectedly", cause);
        return Fault.INTERNAL.because("unexpected failure; see the server's log");
    }

    /** A client's text for use in a reason: in quotes, and cut short. */
    public static String quote(Object value) {
        String text = value.toString();
        return "'" + (text.length() <= 80 ? text : text.substring(0, 77) + "...") + "'";
    }

    public Fault fault() {
        return fault;
    }

    public String reason() {
        return requireNonNull(getMessage());
    }
}
