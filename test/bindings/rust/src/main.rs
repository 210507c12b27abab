//! Drives the crate libmqm-sys. A client connection finds its channel in MQSERVER.

use std::sync::mpsc;
use std::{env, ptr, slice, time::Duration};

use libmqm_sys::{self as mq, MQHCONN, MQHOBJ, MQLONG, PMQVOID, pcf};

const QUEUE: &str = "DEV.QUEUE.1";
const TOPIC: &str = "dev/rust";

/// Makes a call whose pointers outlive it, and gives its reason code.
macro_rules! reason_of {
    ($verb:ident($($argument:expr),*)) => {{
        let (mut completion, mut reason) = (0, 0);
        unsafe { mq::$verb($($argument),*, &mut completion, &mut reason) };
        reason
    }};
}

macro_rules! call {
    ($verb:ident($($argument:expr),*)) => {
        assert_eq!(reason_of!($verb($($argument),*)), mq::MQRC_NONE, stringify!($verb))
    };
}

fn address<T: ?Sized>(value: &mut T) -> PMQVOID {
    ptr::from_mut(value).cast()
}

fn length<T: ?Sized>(value: &T) -> MQLONG {
    size_of_val(value).try_into().unwrap()
}

fn id<const N: usize>(text: &str) -> [u8; N] {
    std::array::from_fn(|i| text.as_bytes().get(i).copied().unwrap_or(b' '))
}

fn name<const N: usize>(text: &str) -> [mq::MQCHAR; N] {
    id(text).map(|byte| byte as mq::MQCHAR)
}

fn string(text: &'static str) -> mq::MQCHARV {
    mq::MQCHARV {
        VSPtr: text.as_ptr().cast_mut().cast(),
        VSLength: length(text),
        ..Default::default()
    }
}

fn object(object_name: &str) -> mq::MQOD {
    mq::MQOD {
        ObjectName: name(object_name),
        ..Default::default()
    }
}

fn connect(mut password: String) -> Result<MQHCONN, MQLONG> {
    let mut user = env::var("CHECK_USER").unwrap_or_default();
    let mut credentials = mq::MQCSP {
        AuthenticationType: mq::MQCSP_AUTH_USER_ID_AND_PWD,
        CSPUserIdLength: length(user.as_str()),
        CSPUserIdPtr: address(user.as_mut_str()),
        CSPPasswordLength: length(password.as_str()),
        CSPPasswordPtr: address(password.as_mut_str()),
        ..Default::default()
    };
    let mut options = mq::MQCNO::default();
    if !user.is_empty() {
        options.Version = mq::MQCNO_VERSION_5;
        options.SecurityParmsPtr = &raw mut credentials;
    }
    let mut connection = mq::MQHC_UNUSABLE_HCONN;
    match reason_of!(MQCONNX(&name("QM1"), &mut options, &mut connection)) {
        mq::MQRC_NONE => Ok(connection),
        reason => Err(reason),
    }
}

struct Queue {
    connection: MQHCONN,
    handle: MQHOBJ,
}

impl Queue {
    fn put(&self, body: &str, mut options: mq::MQPMO) {
        let (mut descriptor, mut body) = (mq::MQMD::default(), body.as_bytes().to_vec());
        call!(MQPUT(
            self.connection,
            self.handle,
            address(&mut descriptor),
            &mut options,
            length(&body[..]),
            address(&mut body[..])
        ));
    }

    fn get(&self, mut options: mq::MQGMO) -> (Vec<u8>, mq::MQMD) {
        let (mut descriptor, mut body, mut size) = (mq::MQMD::default(), [0u8; 8192], 0);
        options.Options |= mq::MQGMO_WAIT;
        options.WaitInterval = 30_000;
        call!(MQGET(
            self.connection,
            self.handle,
            address(&mut descriptor),
            &mut options,
            length(&body),
            address(&mut body),
            &mut size
        ));
        (body[..size as usize].to_vec(), descriptor)
    }

    fn put_and_get(&self) {
        self.put("hello", Default::default());
        assert_eq!(self.get(Default::default()).0, b"hello");
    }

    fn correl_ids_of_publications(&self) {
        for (asked, want) in [(id("subscriber"), "subscriber"), ([0; 24], "publisher")] {
            let mut descriptor = mq::MQSD {
                Options: mq::MQSO_CREATE | mq::MQSO_SET_CORREL_ID,
                ObjectString: string(TOPIC),
                SubCorrelId: asked,
                ..Default::default()
            };
            let (mut destination, mut subscription) = (self.handle, mq::MQHO_NONE);
            call!(MQSUB(
                self.connection,
                &mut descriptor,
                Some(&mut destination),
                &mut subscription
            ));
            let mut topic = mq::MQOD {
                Version: mq::MQOD_VERSION_4,
                ObjectType: mq::MQOT_TOPIC,
                ObjectString: string(TOPIC),
                ..Default::default()
            };
            let (mut sent, mut body) = (
                mq::MQMD {
                    CorrelId: id("publisher"),
                    ..Default::default()
                },
                *b"news",
            );
            call!(MQPUT1(
                self.connection,
                &mut topic,
                address(&mut sent),
                &mut Default::default(),
                length(&body),
                address(&mut body)
            ));
            let (body, received) = self.get(Default::default());
            assert_eq!((&body[..], received.CorrelId), (&b"news"[..], id(want)));
            call!(MQCLOSE(self.connection, &mut subscription, mq::MQCO_NONE));
        }
    }

    fn properties(&self) {
        let (mut sent, mut received, mut value) = (0, 0, 7i32);
        let (property, mut descriptor) = (string("count"), mq::MQPD::default());
        call!(MQCRTMH(self.connection, &Default::default(), &mut sent));
        call!(MQCRTMH(self.connection, &Default::default(), &mut received));
        call!(MQSETMP(
            self.connection,
            sent,
            &Default::default(),
            &property,
            &mut descriptor,
            mq::MQTYPE_INT32,
            4,
            address(&mut value)
        ));
        self.put(
            "body",
            mq::MQPMO {
                Version: mq::MQPMO_VERSION_3,
                OriginalMsgHandle: sent,
                ..Default::default()
            },
        );
        self.get(mq::MQGMO {
            Version: mq::MQGMO_VERSION_4,
            Options: mq::MQGMO_PROPERTIES_IN_HANDLE,
            MsgHandle: received,
            ..Default::default()
        });
        let (mut kind, mut got, mut size) = (0, 0i32, 0);
        call!(MQINQMP(
            self.connection,
            received,
            &mut Default::default(),
            &property,
            &mut descriptor,
            &mut kind,
            4,
            address(&mut got),
            &mut size
        ));
        assert_eq!((kind, got, size), (mq::MQTYPE_INT32, 7, 4));
    }

    fn ping_by_pcf(&self) {
        let mut header = pcf::MQCFH {
            Command: pcf::MQCMD_PING_Q_MGR,
            ..Default::default()
        };
        let mut request = mq::MQMD {
            MsgType: mq::MQMT_REQUEST,
            Format: name("MQADMIN"),
            ReplyToQ: name(QUEUE),
            ..Default::default()
        };
        let mut commands = object("SYSTEM.ADMIN.COMMAND.QUEUE");
        call!(MQPUT1(
            self.connection,
            &mut commands,
            address(&mut request),
            &mut Default::default(),
            length(&header),
            address(&mut header)
        ));
        let (body, descriptor) = self.get(Default::default());
        assert_eq!(
            (body.len(), descriptor.CorrelId),
            (size_of_val(&header), request.MsgId)
        );
        let reply = unsafe { body.as_ptr().cast::<pcf::MQCFH>().read_unaligned() };
        assert_eq!(
            (reply.Type, reply.Command, reply.Reason),
            (pcf::MQCFT_RESPONSE, pcf::MQCMD_PING_Q_MGR, mq::MQRC_NONE)
        );
    }

    fn callback(&self) {
        unsafe extern "C" fn consume(
            _: MQHCONN,
            _: PMQVOID,
            _: PMQVOID,
            body: *const u8,
            context: &mq::MQCBC,
        ) {
            if context.CallType == mq::MQCBCT_MSG_REMOVED {
                let sender = unsafe { &*context.CallbackArea.cast::<mpsc::Sender<Vec<u8>>>() };
                let body = unsafe { slice::from_raw_parts(body, context.DataLength as usize) };
                sender.send(body.to_vec()).unwrap();
            }
        }
        self.put("consumed", Default::default());
        let (mut sender, receiver) = mpsc::channel::<Vec<u8>>();
        let consumer = mq::MQCBD {
            CallbackFunction: consume as PMQVOID,
            CallbackArea: address(&mut sender),
            ..Default::default()
        };
        let mut descriptor = mq::MQMD::default();
        call!(MQCB(
            self.connection,
            mq::MQOP_REGISTER,
            Some(&consumer),
            self.handle,
            address(&mut descriptor),
            Some(&Default::default())
        ));
        call!(MQCTL(self.connection, mq::MQOP_START, &Default::default()));
        let body = receiver.recv_timeout(Duration::from_secs(30));
        call!(MQCTL(self.connection, mq::MQOP_STOP, &Default::default()));
        assert_eq!(body.unwrap(), b"consumed");
    }
}

fn main() {
    if env::var("CHECK_USER").is_ok() {
        assert_eq!(connect("wrong".into()), Err(mq::MQRC_NOT_AUTHORIZED));
    }
    let mut connection = connect(env::var("CHECK_PASSWORD").unwrap_or_default()).unwrap();
    let mut handle = mq::MQHO_NONE;
    call!(MQOPEN(
        connection,
        &mut object(QUEUE),
        mq::MQOO_INPUT_SHARED | mq::MQOO_OUTPUT,
        &mut handle
    ));
    let queue = Queue { connection, handle };
    queue.put_and_get();
    queue.correl_ids_of_publications();
    queue.properties();
    queue.ping_by_pcf();
    queue.callback();
    call!(MQDISC(&mut connection));
}
