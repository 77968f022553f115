package dev.muster.acceptance.spring;

import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.cloud.client.loadbalancer.LoadBalanced;
import org.springframework.cloud.context.config.annotation.RefreshScope;
import org.springframework.context.annotation.Bean;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestTemplate;

/** An ordinary Spring Cloud Alibaba application, which knows nothing of Muster. */
@SpringBootApplication
public class Greeter {
    public static void main(String[] args) {
        SpringApplication.run(Greeter.class, args);
    }

    @Bean
    @LoadBalanced
    RestTemplate restTemplate() {
        return new RestTemplate();
    }

    @RestController
    @RefreshScope
    public static class Routes {
        private final String greeting;
        private final RestTemplate balanced;

        public Routes(@Value("${greeting}") String greeting, RestTemplate balanced) {
            this.greeting = greeting;
            this.balanced = balanced;
        }

        @GetMapping("/greeting")
        public String greeting() {
            return greeting;
        }

        /** Asks whichever instance of this application the balancer picks. */
        @GetMapping("/relay")
        public String relay() {
            return balanced.getForObject("http://greeter/greeting", String.class);
        }
    }
}
