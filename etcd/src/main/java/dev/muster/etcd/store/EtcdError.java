package dev.muster.etcd.store;

/** The refusals of etcd, with their gRPC status. Clients match the whole text. */
public enum EtcdError {
    EMPTY_KEY(3, "key is not provided"),
    KEY_NOT_FOUND(3, "key not found"),
    VALUE_PROVIDED(3, "value is provided"),
    LEASE_PROVIDED(3, "lease is provided"),
    TOO_MANY_OPERATIONS(3, "too many operations in txn request"),
    DUPLICATE_KEY(3, "duplicate key given in txn request"),
    INVALID_SORT(3, "invalid sort option"),
    LEASE_NOT_FOUND(5, "requested lease not found"),
    NO_SPACE(8, "mvcc: database space exceeded"),
    LEASE_EXISTS(9, "lease already exists"),
    COMPACTED(11, "mvcc: required revision has been compacted"),
    FUTURE_REVISION(11, "mvcc: required revision is a future revision");

    private final int status;
    private final String text;

    EtcdError(int status, String text) {
        this.status = status;
        this.text = text;
    }

    public EtcdException exception() {
        return new EtcdException(status, "etcdserver: " + text);
    }
}
