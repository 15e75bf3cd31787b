#include "app/files/time_arguments.h" // OLD
