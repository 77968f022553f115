/** Configurations, their history, and who is told when they change. */
@NullMarked
package dev.muster.config;

import org.jspecify.annotations.NullMarked;
