package dev.muster.consensus.raft;

import com.alipay.sofa.jraft.util.SPI;
import com.alipay.sofa.jraft.util.timer.DefaultRaftTimerFactory;
import com.alipay.sofa.jraft.util.timer.DefaultTimer;
import com.alipay.sofa.jraft.util.timer.Timer;

/**
 * Gives each node timers that sleep until they are due. JRaft's own either wake every millisecond, or are shared by
 * the JVM, where one node that waits for its disk would stop the others'. Found through {@code META-INF/services}.
 */
@SPI(priority = 10)
public final class Timers extends DefaultRaftTimerFactory {
    public Timers() {}

    @Override
    public Timer createTimer(String name) {
        return new DefaultTimer(1, name);
    }
}
