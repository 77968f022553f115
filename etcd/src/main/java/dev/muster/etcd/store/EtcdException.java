package dev.muster.etcd.store;

/** Ends a request with a gRPC status and the message. */
public final class EtcdException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int status;

    public EtcdException(int status, String message) {
        super(message, null, false, false);
        this.status = status;
    }

    public int status() {
        return status;
    }
}
