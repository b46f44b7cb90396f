/* What JavaScript calls: the public headers, and the few things it cannot do itself. */
#ifndef TASSEL_JS_SHIM_H
#define TASSEL_JS_SHIM_H

#include <tassel/check.h>
#include <tassel/physics.h>
#include <tassel/tools.h>

/* Points a def's callbacks at JavaScript. */
void tassel_js_connect_world(tassel_world_def *def, bool contacts);
void tassel_js_connect_files(tassel_load_options *options);
void tassel_js_connect_progress(tassel_play_options *options);
tassel_write_fn *tassel_js_writer(void);

#endif
