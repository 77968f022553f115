/** Connections and statements, and all that differs between MySQL and PostgreSQL. */
@NullMarked
package dev.muster.sql.jdbc;

import org.jspecify.annotations.NullMarked;
