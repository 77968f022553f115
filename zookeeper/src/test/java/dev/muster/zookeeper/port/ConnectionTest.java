package dev.muster.zookeeper.port;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.zookeeper.tree.TreeMachine;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.lang.reflect.Field;
import org.junit.jupiter.api.Test;

class ConnectionTest {
    /** On epoll the end of the input is seen even while nothing is read, and would close the connection. */
    @Test
    void theSenderOfAWordMayCloseItsSideWhileTheLoopIsMidway() throws ReflectiveOperationException {
        Loop loop = new Loop(new Shared(null, null, null, new TreeMachine(), null, null), null);
        Field midway = Loop.class.getDeclaredField("midway");
        midway.setAccessible(true);
        midway.set(loop, true);
        NioSocketChannel channel = new NioSocketChannel();
        try {
            ChannelHandlerContext context = channel.pipeline()
                    .addLast(new ChannelInboundHandlerAdapter())
                    .firstContext();
            Connection connection = new Connection(loop, context, null, null);

            connection.channelRead(context, Unpooled.copiedBuffer("ru", US_ASCII));
            assertThat(channel.config().isAllowHalfClosure()).isFalse();
            connection.channelRead(context, Unpooled.copiedBuffer("ok\n", US_ASCII));
            assertThat(channel.config().isAllowHalfClosure()).isTrue();
        } finally {
            channel.unsafe().closeForcibly();
        }
    }
}
