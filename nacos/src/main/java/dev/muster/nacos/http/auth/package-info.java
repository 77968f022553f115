/** The HTTP routes of login, accounts and the audit trail. */
@NullMarked
package dev.muster.nacos.http.auth;

import org.jspecify.annotations.NullMarked;
