package dev.muster.acceptance.zookeeper;

import org.apache.dubbo.config.ApplicationConfig;
import org.apache.dubbo.config.ProtocolConfig;
import org.apache.dubbo.config.ReferenceConfig;
import org.apache.dubbo.config.RegistryConfig;
import org.apache.dubbo.config.ServiceConfig;
import org.apache.dubbo.config.bootstrap.DubboBootstrap;
import org.apache.dubbo.rpc.RpcException;

/** An ordinary Dubbo provider, or a consumer that calls it again and again and prints what comes back. */
public final class DubboApplication {
    private DubboApplication() {}

    public static final class SigningEcho implements Echo {
        @Override
        public String echo(String text) {
            return text + " from process " + ProcessHandle.current().pid();
        }
    }

    public static void main(String[] args) throws InterruptedException {
        var application = new ApplicationConfig(System.getProperty("role"));
        application.setQosEnable(false);
        var protocol = new ProtocolConfig("dubbo", Integer.getInteger("port"));
        // Dubbo listens on every interface if its host starts with "127.".
        protocol.setHost("[::ffff:127.0.0.1]");
        DubboBootstrap dubbo = DubboBootstrap.getInstance()
                .application(application)
                .registry(new RegistryConfig(System.getProperty("registry")))
                .protocol(protocol);
        if (application.getName().equals("provider")) {
            var service = new ServiceConfig<Echo>();
            service.setInterface(Echo.class);
            service.setRef(new SigningEcho());
            dubbo.service(service).start().await();
            return;
        }
        var reference = new ReferenceConfig<Echo>();
        reference.setInterface(Echo.class);
        reference.setCheck(false);
        reference.setTimeout(30_000);
        dubbo.reference(reference).start();
        while (true) {
            try {
                System.out.println(reference.get().echo("Hello"));
            } catch (RpcException e) {
                System.out.println(e.getMessage());
            }
            Thread.sleep(500);
        }
    }
}
