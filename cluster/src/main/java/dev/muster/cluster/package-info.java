/** Who the nodes of a cluster are, how they reach one another, and which of them are up. */
@NullMarked
package dev.muster.cluster;

import org.jspecify.annotations.NullMarked;
