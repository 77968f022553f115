package dev.muster.acceptance.dubbo;

import org.apache.dubbo.config.annotation.DubboReference;
import org.apache.dubbo.rpc.RpcException;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;

/** Calls the provider again and again and prints what comes back. */
@EnableAutoConfiguration
public class Consumer {
    @DubboReference(version = "1.0", check = false)
    private Greetings greetings;

    public static void main(String[] args) throws InterruptedException {
        Greetings greetings = SpringApplication.run(Consumer.class, args).getBean(Consumer.class).greetings;
        while (true) {
            try {
                System.out.println(greetings.greet("consumer"));
            } catch (RpcException e) {
                System.out.println("Call failed: " + e.getMessage());
            }
            Thread.sleep(500);
        }
    }
}
