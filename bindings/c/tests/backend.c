// Prints the library's version and its back end, or why it has none.

#include <hairspring.h>
#include <stdio.h>

int main(void) {
    const char *name;
    hairspring_status status = hairspring_backend(&name);
    printf("%s %s\n", hairspring_version(), name ? name : hairspring_status_text(status));
    return 0;
}
