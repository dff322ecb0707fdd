debian nginx-light openssl
