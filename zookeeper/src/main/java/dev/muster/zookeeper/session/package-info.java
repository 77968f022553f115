/** What the leader decides by its clock, and how the other nodes keep sessions alive with it. */
@NullMarked
package dev.muster.zookeeper.session;

import org.jspecify.annotations.NullMarked;
