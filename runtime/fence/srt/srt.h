/* The adapter for Anthropic's sandbox-runtime. */
#pragma once

#include "fence/fence.h"

#define SRT_PACKAGE "@anthropic-ai/sandbox-runtime"
#define SRT_OLDEST_TESTED "0.0.79"
#define SRT_NEWEST_TESTED "0.0.84"

extern const struct fence srt_fence;

int srt_check(struct admission *admission, struct evidence *evidence, struct error *err);
int srt_wrap(const struct wrap_request *request, struct wrapped *wrapped, struct error *err);
void srt_refusals(const char *line, refusal_sink *sink, void *context);
bool srt_own_line(const char *line, refusal_sink *sink, void *context);
void srt_diagnose(struct error *err);
void srt_install(const struct admission *admission, struct strv *commands);
