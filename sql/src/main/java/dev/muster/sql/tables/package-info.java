/** Nacos's tables, read and written as Nacos does. Everything here blocks. */
@NullMarked
package dev.muster.sql.tables;

import org.jspecify.annotations.NullMarked;
