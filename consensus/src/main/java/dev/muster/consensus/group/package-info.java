/** What nodes do together whatever the engine: founding, membership, forwarding and staying in sync. */
@NullMarked
package dev.muster.consensus.group;

import org.jspecify.annotations.NullMarked;
