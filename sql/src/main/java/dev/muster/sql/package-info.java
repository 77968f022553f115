/** Configurations and accounts in the tables of a Nacos database. */
@NullMarked
package dev.muster.sql;

import org.jspecify.annotations.NullMarked;
