/** Watchers, as cursors into the history that all of them share. */
@NullMarked
package dev.muster.etcd.watch;

import org.jspecify.annotations.NullMarked;
