package dev.muster.zookeeper.tree;

import dev.muster.zookeeper.acl.Acl;

/**
 * What a watch may be waiting for.
 *
 * @param acl of the znode at the path; only those who may read it are told
 */
public record Change(Type type, String path, Acl acl) {
    public enum Type {
        CREATED(1),
        DELETED(2),
        DATA(3),
        CHILDREN(4);

        private final int number;

        Type(int number) {
            this.number = number;
        }

        /** As an event carries it. */
        public int number() {
            return number;
        }
    }
}
