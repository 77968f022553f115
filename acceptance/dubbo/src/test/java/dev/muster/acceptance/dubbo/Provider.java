package dev.muster.acceptance.dubbo;

import org.apache.dubbo.config.annotation.DubboService;
import org.apache.dubbo.config.spring.context.annotation.EnableDubbo;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;

/** An ordinary Dubbo provider, which knows nothing of Muster. */
@EnableAutoConfiguration
@EnableDubbo
public class Provider {
    public static void main(String[] args) {
        SpringApplication.run(Provider.class, args);
    }

    @DubboService(version = "1.0")
    public static class Greeter implements Greetings {
        @Override
        public String greet(String name) {
            return "Hello, " + name + ", from process "
                    + ProcessHandle.current().pid();
        }
    }
}
