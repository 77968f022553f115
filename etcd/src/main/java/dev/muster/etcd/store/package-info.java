/** The key space with its history and leases, as a state machine on the log. */
@NullMarked
package dev.muster.etcd.store;

import org.jspecify.annotations.NullMarked;
