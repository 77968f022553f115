package dev.muster.nacos.http.naming;

import com.google.protobuf.ByteString;
import dev.muster.nacos.http.Request;
import dev.muster.nacos.http.Response;
import dev.muster.nacos.http.Routes;
import dev.muster.naming.inquiry.Walker;
import java.util.function.Function;

/** A route whose answer takes a walk over many services or instances, and so is made away from the event loop. */
record Walking(Walker walker, Function<Request, ByteString> data) implements Routes.Route {
    @Override
    public void serve(Request request, Response response) {
        response.after(walker.walk(() -> data.apply(request)), response::data);
    }
}
