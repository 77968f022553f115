/** Answers what operators ask about naming, where that takes a long walk or the other nodes. */
@NullMarked
package dev.muster.naming.inquiry;

import org.jspecify.annotations.NullMarked;
