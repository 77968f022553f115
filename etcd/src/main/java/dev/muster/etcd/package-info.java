/** etcd v3 for unchanged clients. */
@NullMarked
package dev.muster.etcd;

import org.jspecify.annotations.NullMarked;
