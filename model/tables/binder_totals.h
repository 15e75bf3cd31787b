#pragma once

#include "model/analysis/binder.h"
#include "model/tables/summaries.h"

namespace wakeline {

SummaryForm<BinderUsage> binderTotalsForm();

} // namespace wakeline
