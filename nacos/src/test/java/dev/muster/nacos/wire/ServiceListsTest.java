package dev.muster.nacos.wire;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.muster.nacos.wire.ServiceLists.NameStyle;
import dev.muster.naming.Naming;
import dev.muster.naming.ServiceName;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class ServiceListsTest {
    private static long date(ByteString serviceInfo) {
        return Json.parse(serviceInfo.toByteArray(), "it").whole("lastRefTime", 0, Long.MAX_VALUE);
    }

    @Test
    void eachPushIsDatedLaterThanTheReplyAndThePushBeforeIt() {
        try (Naming naming = new Naming(false, 1, () -> Long.MAX_VALUE)) {
            ServiceLists lists = new ServiceLists(naming);
            ServiceLists.View view = new ServiceLists.View(new ServiceName("public", "G", "orders"), "", false);
            Supplier<ByteString> pushes = lists.forPushes(view, NameStyle.BARE);
            List<Long> dates = new ArrayList<>(List.of(date(lists.forReply(view, NameStyle.BARE))));

            for (int i = 0; i < 1000; i++) dates.add(date(pushes.get()));

            assertThat(dates).isSorted().doesNotHaveDuplicates();
        }
    }
}
