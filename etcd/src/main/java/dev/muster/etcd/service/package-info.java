/** etcd's services. Each runs on the event loop of its caller. */
@NullMarked
package dev.muster.etcd.service;

import org.jspecify.annotations.NullMarked;
