/** Services, their instances, and who is told when they change. */
@NullMarked
package dev.muster.naming;

import org.jspecify.annotations.NullMarked;
