package dev.muster.nacos.wire;

import java.util.List;

/** Which part of a list a request asks for. Pages count from 1; a lower number means the first. */
public record Page(int number, int size) {
    public static Page of(Fields fields, int defaultSize) {
        return new Page(
                Math.max(1, fields.integer("pageNo", Integer.MIN_VALUE, Integer.MAX_VALUE, 1)),
                fields.integer("pageSize", 0, Integer.MAX_VALUE, defaultSize));
    }

    public long skip() {
        return (number - 1L) * size;
    }

    /** The members of Nacos's usual page. {@code items} writes the elements of this page's array. */
    public Json.Writer members(long total, Json.Writer items) {
        return out -> {
            out.writeNumberField("totalCount", total);
            out.writeNumberField("pageNumber", number);
            out.writeNumberField("pagesAvailable", size == 0 ? 0 : (total + size - 1) / size);
            out.writeArrayFieldStart("pageItems");
            items.write(out);
            out.writeEndArray();
        };
    }

    public <T> List<T> cut(List<T> all) {
        return all.subList((int) Math.min(skip(), all.size()), (int) Math.min(skip() + size, all.size()));
    }
}
