package dev.muster.nacos.http.archive;

/** Nothing can be imported or cloned. Nacos answers this with status 200 and a code of its own. */
final class BadArchive extends RuntimeException {
    private static final long serialVersionUID = 1;

    enum Kind {
        NO_SUCH_NAMESPACE(100001),
        METADATA(100002),
        UNREADABLE(100004),
        EMPTY(100005),
        NOTHING_SELECTED(100006);

        final int code;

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
}
