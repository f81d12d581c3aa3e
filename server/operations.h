#pragma once

#include "api/settings.h"
#include "server/query.h"
#include "server/streams.h"

namespace earmark::server {

// Hands a request to the API, and turns its result or its error into a response. `settings` are the server's.
Response perform(const Request& request, const api::Settings& settings, Streams& streams);

// Of the exception at hand.
Response refusal_for_exception();

}  // namespace earmark::server
