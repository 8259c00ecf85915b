//! As much of an HTTPS server as the API server and curl need: HTTP/1.1, with bodies of a known length.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::Path;
use std::sync::Arc;
use std::thread;

use anyhow::{Context, Result};
use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ServerConfig, ServerConnection, StreamOwned};

/// A status code and a body.
pub type Response = (u16, String);

/// The algorithms of the server and of the client.
#[allow(
    deprecated,
    reason = "loopback needs no post-quantum algorithms, and the other provider is slow to build"
)]
pub fn crypto() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

/// Answers each request on loopback with `handle`, which gets the path and the body.
pub fn serve(
    port: u16,
    certificate: &Path,
    key: &Path,
    handle: impl Fn(&str, &[u8]) -> Response + Sync,
) -> Result<()> {
    let chain = vec![CertificateDer::from_pem_file(certificate)?];
    let tls = ServerConfig::builder_with_provider(crypto())
        .with_safe_default_protocol_versions()?
        .with_no_client_auth();
    let tls = Arc::new(tls.with_single_cert(chain, PrivateKeyDer::from_pem_file(key)?)?);
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
    thread::scope(|scope| {
        loop {
            let (socket, _) = listener.accept()?;
            let (tls, handle) = (tls.clone(), &handle);
            // A connection ends with an error whenever its client goes away.
            scope.spawn(move || serve_connection(socket, tls, handle).ok());
        }
    })
}

fn serve_connection(
    socket: TcpStream,
    tls: Arc<ServerConfig>,
    handle: impl Fn(&str, &[u8]) -> Response,
) -> Result<()> {
    socket.set_nodelay(true)?;
    let mut stream = BufReader::new(StreamOwned::new(ServerConnection::new(tls)?, socket));
    loop {
        let (path, body) = read_request(&mut stream)?;
        let (code, body) = handle(&path, &body);
        let head = format!("Content-Type: application/json\r\nContent-Length: {}", body.len());
        stream.get_mut().write_all(format!("HTTP/1.1 {code} \r\n{head}\r\n\r\n{body}").as_bytes())?;
        stream.get_mut().flush()?;
    }
}

/// The path without its query, and the body.
fn read_request(stream: &mut impl BufRead) -> Result<(String, Vec<u8>)> {
    let mut head = Vec::new();
    while !head.ends_with(b"\r\n\r\n") {
        if stream.read_until(b'\n', &mut head)? == 0 {
            return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into());
        }
    }
    let mut headers = [httparse::EMPTY_HEADER; 32];
    let mut request = httparse::Request::new(&mut headers);
    request.parse(&head)?;
    let length =
        match request.headers.iter().find(|header| header.name.eq_ignore_ascii_case("content-length")) {
            Some(header) => str::from_utf8(header.value)?.parse()?,
            None => 0,
        };
    let mut body = Vec::new();
    stream.by_ref().take(length).read_to_end(&mut body)?;
    let path = request.path.and_then(|target| target.split('?').next()).context("no path")?;
    Ok((path.into(), body))
}
