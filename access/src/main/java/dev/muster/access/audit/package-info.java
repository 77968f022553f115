/** The record of who changed what. */
@NullMarked
package dev.muster.access.audit;

import org.jspecify.annotations.NullMarked;
