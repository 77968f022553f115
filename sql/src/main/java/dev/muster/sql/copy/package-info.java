/** What a node serves, in memory and on disk, and how that follows the database. */
@NullMarked
package dev.muster.sql.copy;

import org.jspecify.annotations.NullMarked;
