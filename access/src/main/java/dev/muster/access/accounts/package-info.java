/** Users, roles and permissions, and where they are kept. */
@NullMarked
package dev.muster.access.accounts;

import org.jspecify.annotations.NullMarked;
