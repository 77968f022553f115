package dev.muster.etcd.store;

import dev.muster.grpc.Status;
import dev.muster.grpc.StatusException;

/** The refusals of etcd, with their gRPC status. Clients match the whole text. */
public enum EtcdError {
    EMPTY_KEY(Status.INVALID_ARGUMENT, "key is not provided"),
    KEY_NOT_FOUND(Status.INVALID_ARGUMENT, "key not found"),
    VALUE_PROVIDED(Status.INVALID_ARGUMENT, "value is provided"),
    LEASE_PROVIDED(Status.INVALID_ARGUMENT, "lease is provided"),
    TOO_MANY_OPERATIONS(Status.INVALID_ARGUMENT, "too many operations in txn request"),
    DUPLICATE_KEY(Status.INVALID_ARGUMENT, "duplicate key given in txn request"),
    INVALID_SORT(Status.INVALID_ARGUMENT, "invalid sort option"),
    TOO_LARGE(Status.INVALID_ARGUMENT, "request is too large"),
    NO_SPACE(Status.RESOURCE_EXHAUSTED, "mvcc: database space exceeded"),
    TOO_MANY_REQUESTS(Status.RESOURCE_EXHAUSTED, "too many requests"),
    COMPACTED(Status.OUT_OF_RANGE, "mvcc: required revision has been compacted"),
    FUTURE_REVISION(Status.OUT_OF_RANGE, "mvcc: required revision is a future revision"),

    LEASE_NOT_FOUND(Status.NOT_FOUND, "requested lease not found"),
    LEASE_EXISTS(Status.FAILED_PRECONDITION, "lease already exists"),
    TTL_TOO_LARGE(Status.OUT_OF_RANGE, "too large lease TTL"),

    MEMBER_NOT_FOUND(Status.NOT_FOUND, "member not found"),
    BAD_URLS(Status.INVALID_ARGUMENT, "given member URLs are invalid"),
    LEARNER_NOT_READY(Status.FAILED_PRECONDITION, "can only promote a learner member which is in sync with leader"),
    BAD_TRANSFEREE(Status.FAILED_PRECONDITION, "bad leader transferee"),

    USER_EMPTY(Status.INVALID_ARGUMENT, "user name is empty"),
    ROLE_EMPTY(Status.INVALID_ARGUMENT, "role name is empty"),
    AUTH_FAILED(Status.INVALID_ARGUMENT, "authentication failed, invalid user ID or password"),
    PERMISSION_NOT_GIVEN(Status.INVALID_ARGUMENT, "permission not given"),
    INVALID_AUTH_CHANGE(Status.INVALID_ARGUMENT, "invalid auth management"),
    AUTH_NOT_ENABLED(Status.FAILED_PRECONDITION, "authentication is not enabled"),
    NO_ROOT_USER(Status.FAILED_PRECONDITION, "root user does not exist"),
    NO_ROOT_ROLE(Status.FAILED_PRECONDITION, "root user does not have root role"),
    USER_EXISTS(Status.FAILED_PRECONDITION, "user name already exists"),
    USER_NOT_FOUND(Status.FAILED_PRECONDITION, "user name not found"),
    ROLE_EXISTS(Status.FAILED_PRECONDITION, "role name already exists"),
    ROLE_NOT_FOUND(Status.FAILED_PRECONDITION, "role name not found"),
    ROLE_NOT_GRANTED(Status.FAILED_PRECONDITION, "role is not granted to the user"),
    PERMISSION_NOT_GRANTED(Status.FAILED_PRECONDITION, "permission is not granted to the role"),
    PERMISSION_DENIED(Status.PERMISSION_DENIED, "permission denied"),
    INVALID_TOKEN(Status.UNAUTHENTICATED, "invalid auth token"),

    NO_LEADER(Status.UNAVAILABLE, "no leader"),
    STOPPED(Status.UNAVAILABLE, "server stopped"),
    /** Not one of etcd's. The Go client takes {@link #TOO_MANY_REQUESTS} for the end of a stream's watchers. */
    STREAM_BUSY(Status.UNAVAILABLE, "too many large responses are waiting"),

    /**
     * A write may have been applied. etcd sends this text as UNAVAILABLE, on which proxies and some clients send the write
     * again, and the Go client does so on DEADLINE_EXCEEDED.
     */
    OUTCOME_UNKNOWN(Status.UNKNOWN, "request timed out");

    private final Status status;
    private final String text;

    EtcdError(Status status, String text) {
        this.status = status;
        this.text = text;
    }

    public StatusException exception() {
        return status.because("etcdserver: " + text);
    }

    public boolean is(StatusException failure) {
        return failure.status() == status && failure.reason().endsWith(text);
    }
}
