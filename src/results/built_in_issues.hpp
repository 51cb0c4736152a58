#include "results/known_issue_file.hpp"
