/** Copies a running etcd's keys and leases into Muster. */
@NullMarked
package dev.muster.server.etcdimport;

import org.jspecify.annotations.NullMarked;
