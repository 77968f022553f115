package dev.muster.nacos.http.archive;

import dev.muster.nacos.http.Api;
import dev.muster.nacos.wire.Fault;

/** Nothing can be imported or cloned. Nacos answers this with status 200 and a code of its own. */
final class BadArchive extends RuntimeException {
    private static final long serialVersionUID = 1;

    enum Kind {
        NO_SUCH_NAMESPACE(100001),
        METADATA(100002),
        UNREADABLE(100004),
        EMPTY(100005),
        NOTHING_SELECTED(100006);

        private final int code;

        Kind(int code) {
            this.code = code;
        }

        BadArchive because(String reason) {
            return new BadArchive(this, reason);
        }
    }

    final Kind kind;

    private BadArchive(Kind kind, String reason) {
        super(reason, null, false, false);
        this.kind = kind;
    }

    int code(Api api) {
        return kind == Kind.NO_SUCH_NAMESPACE && api == Api.V3 ? Fault.NO_SUCH_NAMESPACE.code() : kind.code;
    }
}
