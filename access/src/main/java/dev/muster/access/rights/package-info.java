/** What each user may do. */
@NullMarked
package dev.muster.access.rights;

import org.jspecify.annotations.NullMarked;
